package dev.muster.console.screen;

/** Follows links between screens. */
public interface Navigator {
    void go(ScreenName screen, String id);
}
