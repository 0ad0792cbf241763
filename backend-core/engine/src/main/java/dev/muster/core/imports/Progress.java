package dev.muster.core.imports;

/** Hears how an import is going. Each step is one pass over the file. */
public interface Progress {
    /** One pass over the file. */
    interface Step extends AutoCloseable {
        void reached(long rows, long bytes);

        @Override
        void close();
    }

    /** Something for the user to read: the layout, or a warning. Never called during a step. */
    void note(String text);

    Step start(String name, long totalBytes);
}
