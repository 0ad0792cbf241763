package dev.muster.core.people;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.UserId;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PackedIdsPropertiesTest {
    @Property(tries = 300)
    void holdsExactlyWhatItWasGiven(@ForAll("ids") Set<UserId> friends, @ForAll("ids") Set<UserId> others) {
        Set<UserId> packed = new PackedIds(friends);

        assertThat(packed.stream().collect(toSet())).isEqualTo(friends);
        assertThat(friends).allMatch(packed::contains);
        assertThat(others).allMatch(other -> packed.contains(other) == friends.contains(other));
    }

    /** Uses few letters, so that many ids are prefixes of others. */
    @Provide
    Arbitrary<Set<UserId>> ids() {
        return Arbitraries.strings()
                .withChars("a é中\u2028")
                .ofMinLength(1)
                .ofMaxLength(4)
                .map(UserId::new)
                .set()
                .ofMaxSize(40);
    }
}
