package dev.muster.console.screen;

/** Opens a screen. The {@code id} is passed to {@link Screen#navigateTo}, and is empty to select nothing. */
public interface Navigator {
    void go(ScreenName screen, String id);
}
