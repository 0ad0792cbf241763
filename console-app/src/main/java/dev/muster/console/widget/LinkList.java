package dev.muster.console.widget;

import dev.muster.console.data.Status;
import dev.muster.styles.Css;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** A list of messages, each of which is a link. Rows are reused, so a refresh does not move the focus. */
public final class LinkList extends VBox {
    public record Item(Status status, Runnable onClick) {}

    private final Label empty = Widgets.paragraph("", Css.MUTED);
    private final List<Hyperlink> links = new ArrayList<>();

    public LinkList(String id) {
        super(Css.SPACING);
        setId(id);
        getChildren().add(empty);
    }

    public void show(List<Item> items, String ifNone) {
        empty.setText(ifNone);
        Widgets.setShown(empty, items.isEmpty());
        while (links.size() < items.size()) {
            Hyperlink link = Css.styled(Widgets.link("", () -> {}), Css.SENTENCE);
            link.setWrapText(true);
            link.setMinHeight(USE_PREF_SIZE);
            links.add(link);
            getChildren().add(link);
        }
        for (int i = 0; i < links.size(); i++) {
            Hyperlink link = links.get(i);
            Widgets.setShown(link, i < items.size());
            if (i < items.size()) {
                Item item = items.get(i);
                link.setText(item.status().text());
                link.setGraphic(item.status().tone().icon().node());
                item.status().tone().applyTo(link);
                link.setOnAction(event -> item.onClick().run());
            }
        }
    }
}
