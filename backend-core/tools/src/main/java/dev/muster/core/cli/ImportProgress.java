package dev.muster.core.cli;

import dev.muster.core.imports.Progress;
import java.io.Console;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Shows an import's progress: a bar on a terminal, and plain lines for a log. A small file shows neither. */
record ImportProgress(PrintWriter notes, PrintWriter err, boolean terminal) implements Progress {
    private static final long MIB = 1 << 20;
    private static final int ROWS_PER_LINE = 100_000;
    private static final int BAR_WIDTH = 79;

    /** JDK 22 to 24 have a console even in a pipe, and added {@code isTerminal} to tell the difference. */
    @SuppressWarnings("SystemConsoleNull")
    static boolean onTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJdk22) {
            return true;
        }
    }

    @Override
    public void note(String text) {
        notes.println(text);
    }

    @Override
    public Step start(String name, long totalBytes) {
        return terminal && totalBytes >= MIB ? bar(name, totalBytes) : lines(name);
    }

    private Step bar(String name, long totalBytes) {
        ProgressBar bar = new ProgressBarBuilder()
                .setTaskName(name)
                .setInitialMax(totalBytes)
                .setUnit(" KiB", 1024)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .setConsumer(new DelegatingProgressBarConsumer(
                        line -> {
                            err.print("\r" + line);
                            err.flush();
                        },
                        BAR_WIDTH))
                .build();
        return new Step() {
            @Override
            public void reached(long rows, long bytes) {
                bar.stepTo(bytes);
            }

            @Override
            public void close() {
                bar.close();
                err.println();
            }
        };
    }

    private Step lines(String name) {
        return new Step() {
            private long reported;

            @Override
            public void reached(long rows, long bytes) {
                while (reported + ROWS_PER_LINE <= rows) {
                    reported += ROWS_PER_LINE;
                    err.println(name + ": " + reported + " rows");
                }
            }

            @Override
            public void close() {
                err.flush();
            }
        };
    }
}
