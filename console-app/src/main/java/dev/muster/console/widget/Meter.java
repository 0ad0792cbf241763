package dev.muster.console.widget;

import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;

/** A horizontal bar that is filled to some fraction of its width. */
public final class Meter extends Region {
    static final double HEIGHT = 6;
    private static final double MIN_FILL_PIXELS = 2;

    private final Region fill = Css.styled(new Region(), Css.FILL);
    private double share;

    public Meter() {
        Css.styled(this, Css.TRACK);
        getChildren().add(fill);
        fill.setManaged(false);
        setThickness(HEIGHT);
        HBox.setHgrow(this, Priority.ALWAYS);
    }

    public void setThickness(double pixels) {
        setMinHeight(pixels);
        setMaxHeight(pixels);
    }

    public void show(double latest, Tone tone) {
        share = Double.isNaN(latest) ? 0 : Math.min(1, latest);
        tone.applyTo(fill);
        requestLayout();
    }

    @Override
    protected void layoutChildren() {
        fill.resizeRelocate(
                0, 0, share <= 0 ? 0 : Math.max(MIN_FILL_PIXELS, snapSizeX(share * getWidth())), getHeight());
    }
}
