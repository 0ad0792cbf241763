package dev.muster.console.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.console.data.TileSetting;
import java.nio.file.Path;
import java.time.ZoneId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TileSettingStoreTest {
    private static final TileSetting TILES =
            new TileSetting("https://tiles.example.org/{z}/{x}/{y}.png?key={key}", "Makers");
    private static final SavedProfile EUROPE = SavedProfile.direct("Europe", "redis://redis:6379", null);

    private ProfileStore profiles;

    @BeforeEach
    void saveAProfile(@TempDir Path folder) {
        profiles = new ProfileStore(folder.resolve("profiles.json"));
        profiles.save(EUROPE, null);
    }

    @Test
    void profileKeepsItsOwnTiles() {
        new TileSettingStore(profiles, EUROPE).write(TILES);

        assertThat(new TileSettingStore(profiles, profiles.named("Europe")).read())
                .contains(TILES);
        assertThat(new TileSettingStore(profiles, null).read()).isEmpty();
    }

    @Test
    void withoutAProfileTheyAreKeptBesideTheOtherPreferences() {
        TileSettingStore store = new TileSettingStore(profiles, null);
        store.write(TILES);
        PreferenceStore.beside(profiles).saveZone(ZoneId.of("Europe/Paris"));
        assertThat(store.read()).contains(TILES);

        store.write(null);
        assertThat(store.read()).isEmpty();
        assertThat(PreferenceStore.beside(profiles).read().zone()).isEqualTo(ZoneId.of("Europe/Paris"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://tiles.example.org/{z}/{x}/{y}.png?key=abc",
                "https://tiles.example.org/{z}/{x}/{y}?style=dark&access_token=pk.abc",
                "https://tiles.example.org/abcdefabcdefabcdefabcdefabcdefab/{z}/{x}/{y}.png",
                "https://ada:secret@tiles.example.org/{z}/{x}/{y}.png",
                "https://tiles.example.org/8ee2a50541944fb9bcedded5/{z}/{x}/{y}.png"
            })
    void addressThatHoldsAKeyIsNotSaved(String address) {
        assertThatThrownBy(() -> profiles.save(EUROPE.withTiles(new TileSetting(address, "Makers")), EUROPE))
                .hasMessageContainingAll("{key}", "MUSTER_TILE_KEY");
        assertThat(profiles.named("Europe").tiles()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://tiles.example.org/styles/openstreetmap-carto/{z}/{x}/{y}@2x.png",
                "http://tiles.example.org:8080/tile?z={z}&x={x}&y={y}&apikey={key}",
                "https://tiles.example.org/styles/v1/me/ckx1a2b3c4d5e6f7g8h9/tiles/{z}/{x}/{y}?access_token={key}",
                "https://tiles.example.org/{z}/{x}/{y}.png?countrycode=gb",
                "/maps/8ee2a50541944fb9bcedded5.mbtiles"
            })
    void otherSourcesAreNotTakenForKeys(String source) {
        assertThat(new TileSetting(source, "Makers").holdsKey()).isFalse();
    }
}
