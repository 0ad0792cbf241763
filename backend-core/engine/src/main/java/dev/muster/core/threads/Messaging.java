package dev.muster.core.threads;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.events.EventSink;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.UserWorkers;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
import dev.muster.core.people.Directory;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Threads on one worker: the entry to this package. A message is committed by {@link Outbox}, sent to its members' nodes
 * by {@link MessageRouter}, and pushed there by a {@link ThreadRelay} to each connection's {@link Mailbox}.
 */
@LoopConfined
public final class Messaging {

    /**
     * What it needs of the stores and its node. {@code salt} goes into a direct thread's id, so that the id does not reveal its
     * members. {@code webhook} is null if there is no receiver.
     */
    public record Ports(
            ThreadStore store,
            InboxIndex index,
            InvitationStore invitations,
            Directory directory,
            BlockStore blocks,
            RouteLookup routes,
            @Nullable Webhook webhook,
            EventSink events,
            UserWorkers connected,
            String salt) {}

    private final NodeId self;

    private final Telemetry telemetry;
    private final UserWorkers connected;
    private final ChannelTraffic traffic;
    private final ThreadEditor editor;
    private final Outbox outbox;
    private final Inboxes inboxes;
    private final MessageLog log;
    private final InboxIndexer indexer;
    private final Mailboxes mailboxes;
    private final MissedMessages missed;
    private final FellowMembers fellows;

    public Messaging(
            Ports ports,
            Fences fences,
            LoopContext context,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            ThreadSettings settings) {

        this.telemetry = telemetry;
        self = context.self();
        ThreadRepository repository = new ThreadRepository(ports.store());
        connected = ports.connected();
        traffic = new ChannelTraffic(loop.clock());
        Clock clock = context.clock();
        int channelAbove = settings.channelAbove();
        MessageRouter router = new MessageRouter(
                ports.routes(),
                context,
                ports.blocks(),
                bus,
                ports.webhook(),
                ports.events(),
                traffic,
                loop,
                telemetry,
                channelAbove);
        indexer = new InboxIndexer(
                repository, ports.index(), router::woken, fences, clock, loop, telemetry, channelAbove);
        ThreadLists lists = new ThreadLists(ports.store(), ports.index(), indexer);
        ContactRules contact = new ContactRules(ports.blocks(), ports.directory(), settings.audience(), telemetry);
        JoinLimits limits =
                new JoinLimits(repository, lists, ports.invitations(), fences, clock, loop, telemetry, settings);
        MemberAdmission admission =
                new MemberAdmission(repository, contact, limits, indexer, clock, settings.members());
        editor = new ThreadEditor(repository, admission, contact, indexer, router, fences, self, loop, ports.salt());
        outbox = new Outbox(repository, router, contact, indexer, fences, clock, loop, telemetry, settings);
        inboxes = new Inboxes(repository, lists);
        log = new MessageLog(repository);
        mailboxes = new Mailboxes(repository, lists, bus, loop, telemetry, settings);
        missed = new MissedMessages(repository, lists, ports.blocks(), ports.webhook(), loop, telemetry);
        fellows = new FellowMembers(repository);
    }

    public CompletableFuture<Void> start() {
        return mailboxes.start(self, connected);
    }

    public void membersUpdated(MemberList memberList) {
        indexer.membersUpdated(memberList);
    }

    /** A null caller is the service role. */
    public CompletableFuture<Void> deleteMessage(@Nullable UserId caller, ThreadId thread, long seq) {
        return log.delete(caller, thread, seq)
                .thenAccept(deleted -> telemetry.count(Count.MESSAGES_DELETED, deleted ? 1 : 0));
    }

    public MessageLog log() {
        return log;
    }

    public ThreadEditor editor() {
        return editor;
    }

    public Outbox outbox() {
        return outbox;
    }

    public Inboxes inboxes() {
        return inboxes;
    }

    public Mailboxes mailboxes() {
        return mailboxes;
    }

    public ChannelTraffic traffic() {
        return traffic;
    }

    public MissedMessages missed() {
        return missed;
    }

    public FellowMembers fellows() {
        return fellows;
    }
}
