package dev.muster.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Keyspace;
import dev.muster.core.testing.AnyId;
import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KeyPropertiesTest {
    private static final Keys KEYS = new Keys("é[a-z]*:");

    @Property(seed = "1")
    void keyNamesItsOwnUserAndDeviceAndNoOther(
            @ForAll(supplier = AnyId.class) String user, @ForAll(supplier = AnyId.class) String device) {
        UserId id = new UserId(user);
        assertThat(KEYS.userKey(KEYS.account(id))).contains(new Keyspace.UserKey(id, null));
        assertThat(KEYS.userKey(KEYS.lease(id, device))).contains(new Keyspace.UserKey(id, new DeviceId(device)));
        assertThat(KEYS.userKey(KEYS.route(id, device))).contains(new Keyspace.UserKey(id, new DeviceId(device)));
    }

    @Property(seed = "2")
    void allOfAUsersKeysShareASlot(
            @ForAll(supplier = AnyId.class) String user, @ForAll(supplier = AnyId.class) String device) {
        List<String> keys = KEYS.ofUser(new UserId(user), List.of(device));
        assertThat(keys).doesNotHaveDuplicates();
        assertThat(keys.stream()
                        .map(key -> SlotHash.getSlot(key.getBytes(UTF_8)))
                        .distinct())
                .containsExactly(SlotHash.getSlot(keys.get(0)));
    }
}
