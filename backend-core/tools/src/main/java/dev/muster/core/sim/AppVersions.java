package dev.muster.core.sim;

import dev.muster.core.model.UserId;

/** Made-up versions of an app. A user's phone always has the same one, and a few have the newest. */
final class AppVersions {
    static final String NEWEST = "android/5.0.0";
    static final String ON_LAPTOPS = "web/2.8.0";

    private static final int NEWEST_PERCENT = 6;

    private AppVersions() {}

    static String onPhoneOf(UserId user) {
        int percent = Math.floorMod(user.value().hashCode() * 0x9E3779B9, 100);
        return percent < NEWEST_PERCENT ? NEWEST : percent < 50 ? "android/4.9.2" : "ios/4.2.1";
    }
}
