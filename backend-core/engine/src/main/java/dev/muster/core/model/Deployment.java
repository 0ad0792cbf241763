package dev.muster.core.model;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The stamp that both stores carry, so that no process mixes the stores of two deployments or misreads a later format.
 *
 * @param id made at random by the first node
 * @param name what operators call the deployment, and type to unlock it
 */
public record Deployment(String id, String name, int format) {
    /** The format of stored data that this build reads and writes. */
    public static final int FORMAT = 1;

    /**
     * How many steps have added tables to the format. An older node passes over what they add and goes on serving, so
     * they are counted apart from the format, which it reads and would stop at.
     */
    public static final int ADDITIONS = 1;

    /** The formats that a store must pass through, in order, from the one that it is in. A new store is in format 0. */
    public static List<Integer> formatsAfter(int format) {
        return IntStream.rangeClosed(format + 1, FORMAT).boxed().toList();
    }

    /** Answers with {@code result} if another stamp is this deployment's too, and otherwise refuses, naming both. */
    public <T> T checkSame(String here, Deployment found, String there, T result) {
        if (!id.equals(found.id)) {
            throw new Refusal(
                    Refusal.Code.OTHER_DEPLOYMENT,
                    there + " belongs to the deployment " + found.label() + ", but " + here + " belongs to another, "
                            + label() + ".");
        }
        return result;
    }

    public String label() {
        return "\"" + name + "\" (" + id + ")";
    }
}
