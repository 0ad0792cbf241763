package dev.muster.console.screen.overview;

import dev.muster.console.live.Status;
import dev.muster.console.widget.Parts;
import dev.muster.styles.Css;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** Sentences that each lead somewhere. The rows are kept, so a refresh does not move the focus. */
final class LinkList extends VBox {
    record Item(Status status, Runnable follow) {}

    private final Label empty = Parts.paragraph("", Css.MUTED);
    private final List<Hyperlink> links = new ArrayList<>();

    LinkList(String id) {
        super(Css.STEP);
        setId(id);
        getChildren().add(empty);
    }

    void show(List<Item> items, String ifNone) {
        empty.setText(ifNone);
        Parts.show(empty, items.isEmpty());
        while (links.size() < items.size()) {
            Hyperlink link = Css.styled(Parts.link("", () -> {}), Css.SENTENCE);
            link.setWrapText(true);
            link.setMinHeight(USE_PREF_SIZE);
            links.add(link);
            getChildren().add(link);
        }
        for (int i = 0; i < links.size(); i++) {
            Hyperlink link = links.get(i);
            Parts.show(link, i < items.size());
            if (i < items.size()) {
                Item item = items.get(i);
                link.setText(item.status().text());
                link.setGraphic(item.status().tone().icon().node());
                item.status().tone().applyTo(link);
                link.setOnAction(event -> item.follow().run());
            }
        }
    }
}
