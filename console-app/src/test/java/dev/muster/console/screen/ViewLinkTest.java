package dev.muster.console.screen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.console.data.RangeChoice;
import dev.muster.core.model.Refusal;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewLinkTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "007", "1e3", "a/b?c=d&e#f", " a+b %41 ", "..", "$(rm *)", "Zoë 山田"})
    void idComesBackAsTheSameTextAndTheLinkNeedsNoQuotes(String id) {
        ViewLink link = new ViewLink(
                "eu 1/a", ScreenName.USERS, new RangeChoice.Between(Instant.EPOCH, Instant.EPOCH.plusSeconds(90)), id);

        assertThat(link.text()).matches("muster://[\\w%/.-]+").doesNotEndWith(".");
        assertThat(ViewLink.parse(link.text())).isEqualTo(link);
    }

    @Test
    void rangeAndIdMayBeLeftOut() {
        assertThat(ViewLink.parse(" muster://eu-1/nodes ").text()).isEqualTo("muster://eu-1/nodes/15m");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://eu-1/users",
                "muster://",
                "muster://eu-1/nothing",
                "muster://eu-1/users/soon",
                "muster://eu-1/users/1-2",
                "muster://eu-1/users/99d",
                "muster://eu-1/users/15m/%zz",
                "muster://eu-1/users/15m/a/b"
            })
    void brokenLinkIsRefused(String text) {
        assertThatThrownBy(() -> ViewLink.parse(text)).isInstanceOf(Refusal.class);
    }
}
