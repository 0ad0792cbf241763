package dev.muster.console.shell;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.connect.PasswordSource;
import dev.muster.console.connect.SavedProfile;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Choice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.TextField;
import org.jspecify.annotations.Nullable;

/** The fields of a profile. */
final class ProfileForm {
    private final TextField name = Parts.field("profile-name", "");
    private final TextField redis = Parts.field("profile-redis", "redis://HOST:PORT, or rediss://USER@HOST:PORT");
    private final TextField cassandra = Parts.field("profile-cassandra", "HOST:PORT");
    private final TextField data = Parts.field("profile-data", "If it has no Cassandra");
    private final TextField settings =
            Parts.field("profile-settings", "Optional: for certificates, the keyspace and Cassandra's user");
    private final CheckBox production = Parts.named("profile-production", new CheckBox("This is production"));
    private final Password redisPassword = new Password("redis");
    private final Password cassandraPassword = new Password("cassandra");

    ProfileForm(@Nullable SavedProfile old) {
        if (old != null) {
            name.setText(old.name());
            redis.setText(old.redis());
            cassandra.setText(old.cassandra());
            data.setText(old.data());
            settings.setText(old.settings());
            production.setSelected(old.production());
            redisPassword.show(old.redisPassword());
            cassandraPassword.show(old.cassandraPassword());
        }
    }

    Node[] fields() {
        return new Node[] {
            Sheets.labelled("Name", name),
            Sheets.labelled("Redis", redis),
            Sheets.labelled("Redis's password", redisPassword.row()),
            Parts.evenColumns(Sheets.labelled("Cassandra", cassandra), Sheets.labelled("Data folder", data)),
            Sheets.labelled("Cassandra's password", cassandraPassword.row()),
            Sheets.labelled("Settings file", settings),
            production
        };
    }

    SavedProfile profile() {
        return new SavedProfile(
                name.getText(),
                redis.getText(),
                cassandra.getText(),
                data.getText(),
                settings.getText(),
                production.isSelected(),
                redisPassword.source(),
                cassandraPassword.source());
    }

    private record Password(Choice from, TextField name) {
        Password(String store) {
            this(
                    new Choice(store + "-password", "None"),
                    Parts.field(store + "-password-name", "The name of the variable or the file"));
            from.offer(
                    Arrays.stream(PasswordSource.From.values()).map(Words::of).toList());
            from.setMaxWidth(Double.MAX_VALUE);
            Parts.watch(
                    () -> name.setDisable(chosen().filter(way -> way != PasswordSource.From.PROMPT)
                            .isEmpty()),
                    from.valueProperty());
        }

        Node row() {
            return Parts.columns(List.of(1, 3), from, name);
        }

        void show(@Nullable PasswordSource source) {
            if (source != null) {
                from.setValue(Words.of(source.from()));
                name.setText(requireNonNullElse(source.name(), ""));
            }
        }

        @Nullable
        PasswordSource source() {
            return chosen().map(way -> new PasswordSource(
                            way,
                            way == PasswordSource.From.PROMPT
                                    ? null
                                    : name.getText().strip()))
                    .orElse(null);
        }

        private Optional<PasswordSource.From> chosen() {
            return from.picked().map(word -> PasswordSource.From.valueOf(word.toUpperCase(Locale.ROOT)));
        }
    }
}
