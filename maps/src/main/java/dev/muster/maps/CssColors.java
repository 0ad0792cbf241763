package dev.muster.maps;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javafx.css.CssMetaData;
import javafx.css.SimpleStyleableObjectProperty;
import javafx.css.Styleable;
import javafx.css.StyleablePropertyFactory;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;

/** The CSS properties through which a map gets its colours. */
final class CssColors {
    private static final StyleablePropertyFactory<MapView> STYLES =
            new StyleablePropertyFactory<>(Region.getClassCssMetaData());

    private final Map<MapColors.Token, SimpleStyleableObjectProperty<Color>> properties =
            new EnumMap<>(MapColors.Token.class);

    CssColors(Consumer<MapColors> onChange) {
        for (MapColors.Token token : MapColors.Token.values()) {
            SimpleStyleableObjectProperty<Color> color = new SimpleStyleableObjectProperty<>(
                    STYLES.createColorCssMetaData(
                            token.cssName(), map -> requireNonNull(map.cssColors.properties.get(token))),
                    Color.GRAY);
            color.addListener((changed, before, latest) -> onChange.accept(current()));
            properties.put(token, color);
        }
    }

    static List<CssMetaData<? extends Styleable, ?>> metaData() {
        return STYLES.getCssMetaData();
    }

    private MapColors current() {
        Map<MapColors.Token, Color> values = new EnumMap<>(MapColors.Token.class);
        properties.forEach((token, property) -> values.put(token, property.get()));
        return new MapColors(values);
    }
}
