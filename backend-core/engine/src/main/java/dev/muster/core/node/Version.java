package dev.muster.core.node;

import static java.util.Objects.requireNonNullElse;

/** Which build this is. */
public final class Version {
    private Version() {}

    public static String current() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "development");
    }
}
