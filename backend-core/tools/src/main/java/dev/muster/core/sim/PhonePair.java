package dev.muster.core.sim;

import dev.muster.core.drills.ManualPhone;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Settings;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.sim.city.Offsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sets up the two phones: friends of each other, and of a few of the simulated people. */
record PhonePair(
        Residents residents,
        List<? extends ClientSocket.Dialer> nodes,
        ScriptedClient.Network network,
        ThreadService threadService,
        LeaseStore leases,
        Settings settings) {
    private static final UserId LEFT = new UserId("left-phone");
    private static final UserId RIGHT = new UserId("right-phone");

    static final Map<UserId, String> NAMES = Map.of(LEFT, "Lilac Lemur", RIGHT, "Rusty Raccoon");

    private static final int OTHER_FRIENDS = 2;

    /** How far apart they start, as a fraction of the nearby radius. */
    private static final double START_DISTANCE = 0.8;

    /** Blocks while it stores their friendships. One phone connects to the first node, and the other to the last. */
    List<ManualPhone> create(Directory directory) {
        return List.of(
                phone(LEFT, RIGHT, nodes.get(0), -1, directory),
                phone(RIGHT, LEFT, nodes.get(nodes.size() - 1), 1, directory));
    }

    private ManualPhone phone(UserId user, UserId other, ClientSocket.Dialer node, int side, Directory directory) {
        Map<UserId, String> friends = new LinkedHashMap<>();
        Stream<UserId> others = residents.population().people().stream()
                .map(Population.Person::id)
                .skip(side < 0 ? 0 : OTHER_FRIENDS)
                .limit(OTHER_FRIENDS);
        Stream.concat(Stream.of(other), others).forEach(friend -> friends.put(friend, residents.nameOf(friend)));
        Futures.join(directory.befriend(friends.keySet().stream()
                .map(friend -> new Friendship(user, friend))
                .toList()));
        double radius = settings.shared().radiusMeters();
        return new ChatPhone(
                new ChatPhone.Owner(user, residents.nameOf(user), other, friends),
                new ScriptedClient.Network(node, network.signer(), network.loop()),
                threadService,
                new WaitReader(leases, settings.presence()),
                radius,
                Offsets.shifted(ManualPhone.MIDPOINT, 0, side * START_DISTANCE * radius / 2));
    }
}
