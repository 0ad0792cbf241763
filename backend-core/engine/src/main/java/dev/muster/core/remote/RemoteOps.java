package dev.muster.core.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.muster.core.api.Endpoint;
import dev.muster.core.api.OpsBinding;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.RequestCounter;
import dev.muster.core.ops.SweepApi;
import dev.muster.core.ops.SweepInspector;
import dev.muster.core.ops.SweepOperator;
import dev.muster.core.ops.SweepRequest;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import dev.muster.core.text.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Inspector} and the {@link Operator} behind {@code --url}. The node refuses what the token's role does not
 * allow.
 */
public final class RemoteOps {
    private final ApiClient api;
    private final Inspector inspector;

    /** The deployment that was first found at this address. */
    private final AtomicReference<@Nullable DeploymentView> known = new AtomicReference<>();

    public RemoteOps(ApiClient api) {
        this.api = api;
        RequestCounter counter = () -> OptionalLong.of(api.requestsSent());
        inspector = OpsProxy.of(Inspector.class, this::send, new InspectedSweeps(), counter);
    }

    public Inspector inspector() {
        return inspector;
    }

    /**
     * It acts in the name that the token gives. Before each action it checks that the address still leads to the same
     * deployment.
     */
    public Operator operator(String reason) {
        Function<OpsBinding.Request, CompletableFuture<?>> checked =
                request -> inspector.deployment().thenCompose(same -> send(request, reason));
        return OpsProxy.of(Operator.class, checked, new OperatedSweeps(OpsProxy.of(SweepApi.class, checked)));
    }

    private CompletableFuture<?> send(OpsBinding.Request request) {
        return send(request, request.values());
    }

    private CompletableFuture<?> send(OpsBinding.Request request, String reason) {
        Map<String, Object> values = new LinkedHashMap<>(request.values());
        values.put("reason", reason);
        return send(request, values);
    }

    private CompletableFuture<?> send(OpsBinding.Request request, Map<String, Object> values) {
        Map<String, Object> query = new LinkedHashMap<>(values);
        String path = Endpoint.PARAMETER
                .matcher(request.path())
                .replaceAll(name -> ApiClient.encode(requireNonNull(query.remove(name.group(1)))));
        String parameters = query.entrySet().stream()
                .map(value -> value.getKey() + "=" + ApiClient.encode(value.getValue()))
                .collect(joining("&"));
        return api.send(request.method(), path + (parameters.isEmpty() ? "" : "?" + parameters), request.body())
                .exceptionallyCompose(RemoteOps::blamingAnOlderNode)
                .thenApply(text -> request.answer() == Void.class ? null : checked(Json.read(text, request.answer())));
    }

    /** Every route that is called here is one of this version's, so a node that lacks it is older. */
    private static CompletableFuture<String> blamingAnOlderNode(Throwable failure) {
        return CompletableFuture.failedFuture(
                Futures.message(failure).contains("There is no such route")
                        ? new Refusal(Refusal.Code.NOT_FOUND, "This node's version cannot do that. Upgrade it.")
                        : failure);
    }

    private Object checked(Object answer) {
        if (!(answer instanceof DeploymentView found)) {
            return answer;
        }
        DeploymentView expected = requireNonNullElse(known.compareAndExchange(null, found), found);
        return expected.stamp()
                .checkSame("this attachment", found.stamp(), api.base().toString(), found);
    }

    private SweepApi sweepApi() {
        return OpsProxy.of(SweepApi.class, this::send);
    }

    private final class InspectedSweeps implements SweepInspector {
        @Override
        public CompletableFuture<List<SweepReport>> sweeps() {
            return sweepApi().list().thenApply(SweepRequest.Listing::sweeps);
        }

        @Override
        public SweepRun dryRun(SweepPlan plan, Author by) {
            SweepApi withReason = OpsProxy.of(SweepApi.class, request -> send(request, by.reason()));
            return new RemoteSweep(sweepApi(), plan, false, withReason.start(SweepRequest.of(plan, false, false)));
        }
    }

    private final class OperatedSweeps implements SweepOperator {
        private final SweepApi actions;

        OperatedSweeps(SweepApi actions) {
            this.actions = actions;
        }

        @Override
        public SweepRun sweep(SweepPlan plan, boolean apply) {
            return new RemoteSweep(sweepApi(), plan, apply, actions.start(SweepRequest.of(plan, apply, true)));
        }

        @Override
        public CompletableFuture<Void> changeSweep(String sweep, SweepChange change) {
            return actions.change(sweep, change);
        }
    }
}
