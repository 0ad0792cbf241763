package dev.muster.console.screen.drills;

import javafx.scene.layout.Region;
import javafx.scene.transform.Scale;

/** Magnifies its content to use a larger window, for a screen that has no more to show there and is often watched from afar. */
final class Enlarged extends Region {
    private final Region content;
    private final double width;
    private final double height;
    private final Scale scale = new Scale();

    /** The content is magnified only as far as leaves it this width and height. */
    Enlarged(Region content, double width, double height) {
        this.content = content;
        this.width = width;
        this.height = height;
        content.setManaged(false);
        content.getTransforms().add(scale);
        getChildren().add(content);
    }

    @Override
    protected void layoutChildren() {
        double factor = Math.max(1, Math.min(getWidth() / width, getHeight() / height));
        scale.setX(factor);
        scale.setY(factor);
        content.resize(getWidth() / factor, getHeight() / factor);
    }
}
