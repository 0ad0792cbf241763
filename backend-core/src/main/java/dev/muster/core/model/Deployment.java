package dev.muster.core.model;

/**
 * The stamp that both stores carry, so that no process mixes the stores of two deployments or misreads a later format.
 *
 * @param id made at random by the first node
 * @param name what operators call the deployment, and type to unlock it
 */
public record Deployment(String id, String name, int format) {
    /** The format of stored data that this build reads and writes. */
    public static final int FORMAT = 1;
}
