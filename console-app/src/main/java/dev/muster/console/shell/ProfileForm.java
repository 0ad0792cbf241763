package dev.muster.console.shell;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.connect.PasswordSource;
import dev.muster.console.connect.SavedProfile;
import dev.muster.console.data.TileSetting;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.Widgets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.TextField;
import org.jspecify.annotations.Nullable;

/** The form for creating or editing a saved profile. */
final class ProfileForm {
    private static final String BY_URL = "By a node's URL";
    private final TextField name = Widgets.field("profile-name", "");
    private final TextField redis = Widgets.field("profile-redis", "redis://HOST:PORT, or rediss://USER@HOST:PORT");
    private final TextField cassandra = Widgets.field("profile-cassandra", "HOST:PORT");
    private final TextField data = Widgets.field("profile-data", "If it has no Cassandra");
    private final TextField settings =
            Widgets.field("profile-settings", "Optional: for certificates, the keyspace and Cassandra's user");
    private final CheckBox production = Widgets.withId("profile-production", new CheckBox("This is production"));
    private final TextField addressMap =
            Widgets.field("profile-address-map", "Optional: 10.0.0.1:6379=127.0.0.1:7001, …");
    private final TextField prefix = Widgets.field("profile-prefix", "Optional");
    private final TextField url = Widgets.field("profile-url", "https://HOST:7401");
    private final TextField tiles = Widgets.field("profile-tiles", "Optional: XYZ address or MBTiles file");
    private final TextField tilesCredit = Widgets.field("profile-tiles-credit", "");
    private final Dropdown attachMode = new Dropdown("profile-mode", "Straight to its stores");
    private final SecretFields redisPassword = new SecretFields("redis", "None");
    private final SecretFields cassandraPassword = new SecretFields("cassandra", "None");
    private final SecretFields token = new SecretFields("token", "Prompt");

    ProfileForm(@Nullable SavedProfile old) {
        attachMode.setOptions(List.of(BY_URL));
        attachMode.setMaxWidth(Double.MAX_VALUE);
        if (old != null) {
            if (old.url() != null) {
                attachMode.setValue(BY_URL);
            }
            url.setText(old.url());
            token.show(old.token());
            addressMap.setText(old.addressMap());
            prefix.setText(old.prefix());
            name.setText(old.name());
            redis.setText(old.redis());
            cassandra.setText(old.cassandra());
            data.setText(old.data());
            settings.setText(old.settings());
            production.setSelected(old.production());
            redisPassword.show(old.redisPassword());
            cassandraPassword.show(old.cassandraPassword());
            Optional.ofNullable(old.tiles()).ifPresent(kept -> {
                tiles.setText(kept.source());
                tilesCredit.setText(kept.credit());
            });
        }
    }

    Node[] fields() {
        Node direct = Widgets.vbox(
                Widgets.columns(
                        List.of(3, 1), Dialogs.labelled("Redis", redis), Dialogs.labelled("Key prefix", prefix)),
                Dialogs.labelled("Redis's password", redisPassword.row()),
                Dialogs.labelled("Address map", addressMap),
                Widgets.evenColumns(Dialogs.labelled("Cassandra", cassandra), Dialogs.labelled("Data folder", data)),
                Dialogs.labelled("Cassandra's password", cassandraPassword.row()),
                Dialogs.labelled("Settings file", settings));
        Node remote = Widgets.vbox(Dialogs.labelled("A node's API", url), Dialogs.labelled("Role token", token.row()));
        Widgets.runNowAndOnChange(
                () -> {
                    Widgets.setShown(direct, attachMode.picked().isEmpty());
                    Widgets.setShown(remote, attachMode.picked().isPresent());
                },
                attachMode.valueProperty());
        return new Node[] {
            Widgets.evenColumns(Dialogs.labelled("Name", name), Dialogs.labelled("Attach", attachMode)),
            direct,
            remote,
            production,
            Widgets.columns(
                    List.of(3, 2),
                    Dialogs.labelled("Street tiles", tiles),
                    Dialogs.labelled("Their credit", tilesCredit))
        };
    }

    SavedProfile profile() {
        return attachment()
                .withTiles(tiles.getText().isBlank() ? null : new TileSetting(tiles.getText(), tilesCredit.getText()));
    }

    private SavedProfile attachment() {
        return attachMode.picked().isPresent()
                ? SavedProfile.byUrl(name.getText(), url.getText(), production.isSelected(), token.source())
                : new SavedProfile(
                        name.getText(),
                        redis.getText(),
                        cassandra.getText(),
                        data.getText(),
                        settings.getText(),
                        production.isSelected(),
                        redisPassword.source(),
                        cassandraPassword.source(),
                        addressMap.getText(),
                        null,
                        null,
                        prefix.getText(),
                        null,
                        null);
    }

    private record SecretFields(Dropdown from, TextField name) {
        SecretFields(String store, String initial) {
            this(
                    new Dropdown(store + "-password", initial),
                    Widgets.field(store + "-password-name", "The name of the variable or the file"));
            from.setOptions(Arrays.stream(PasswordSource.From.values())
                    .map(Formats::label)
                    .toList());
            from.setMaxWidth(Double.MAX_VALUE);
            Widgets.runNowAndOnChange(
                    () -> name.setDisable(chosen().filter(source -> source != PasswordSource.From.PROMPT)
                            .isEmpty()),
                    from.valueProperty());
        }

        Node row() {
            return Widgets.columns(List.of(1, 3), from, name);
        }

        void show(@Nullable PasswordSource source) {
            if (source != null) {
                from.setValue(Formats.label(source.from()));
                name.setText(requireNonNullElse(source.name(), ""));
            }
        }

        @Nullable
        PasswordSource source() {
            return chosen().map(source -> new PasswordSource(
                            source,
                            source == PasswordSource.From.PROMPT
                                    ? null
                                    : name.getText().strip()))
                    .orElse(null);
        }

        private Optional<PasswordSource.From> chosen() {
            return from.picked().map(word -> PasswordSource.From.valueOf(word.toUpperCase(Locale.ROOT)));
        }
    }
}
