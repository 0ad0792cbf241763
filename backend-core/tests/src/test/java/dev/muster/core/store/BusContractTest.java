package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.bus.Bus;
import dev.muster.core.loop.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BusContractTest extends LiveContract {
    @Test
    void everySubscriberGetsEachChannelsMessagesInOrder() {
        try (Bus one = store.openBus();
                Bus other = store.openBus()) {
            List<String> messages =
                    IntStream.range(0, 50).mapToObj(i -> "é " + i).toList();
            List<List<String>> inboxes = new ArrayList<>();
            for (int channel = 0; channel < 12; channel++) {
                for (Bus bus : List.of(one, other)) {
                    List<String> inbox = new CopyOnWriteArrayList<>();
                    inboxes.add(inbox);
                    bus.subscribe("cell:" + channel, inbox::add).join();
                }
                String name = "cell:" + channel;
                Futures.each(messages, message -> one.publish(name, message)).join();
            }
            await().untilAsserted(() -> assertThat(inboxes).allMatch(messages::equals));
        }
    }

    @Test
    void subscribingAndUnsubscribingTakeEffectInTheOrderAsked() {
        try (Bus bus = store.openBus()) {
            List<String> heard = new CopyOnWriteArrayList<>();
            Futures.all(List.of(bus.subscribe("c", text -> heard.add("first " + text)), bus.unsubscribe("c")))
                    .join();
            bus.publish("c", "lost").join();
            Futures.all(List.of(bus.subscribe("c", heard::add), bus.unsubscribe("c"), bus.subscribe("c", heard::add)))
                    .join();
            bus.publish("c", "kept").join();
            await().untilAsserted(() -> assertThat(heard).containsExactly("kept"));
        }
    }
}
