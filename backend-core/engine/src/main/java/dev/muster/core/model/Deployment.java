package dev.muster.core.model;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Identifies a deployment. Both stores carry this <b>stamp</b>, so that no process mixes the stores of two deployments
 * or misreads a later format.
 *
 * @param id made at random by the first node
 * @param name what operators call the deployment, and type to unlock it
 */
public record Deployment(String id, String name, int format) {
    /** The format of stored data that this build reads and writes. */
    public static final int FORMAT = 1;

    /**
     * How many migration steps have only added tables or columns. They are counted apart from {@link #FORMAT} because an older
     * node stops at a higher format, but can ignore those and go on serving.
     */
    public static final int ADDITIONS = 4;

    /** The formats that a store must pass through, in order, from the one that it is in. A new store is in format 0. */
    public static List<Integer> formatsAfter(int format) {
        return IntStream.rangeClosed(format + 1, FORMAT).boxed().toList();
    }

    /**
     * Returns {@code result} if {@code found} is this same deployment. Otherwise it refuses, and names both with where
     * each was found.
     */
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
