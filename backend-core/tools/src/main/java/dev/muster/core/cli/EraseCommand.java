package dev.muster.core.cli;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.ErasureReceipt;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        description =
                "Disconnect a user, delete all their data, and check that it is gone. Without --confirm, only show what each store holds.",
        footer = "%nExamples:%n  muster erase ada%n  muster erase ada --confirm ada")
final class EraseCommand extends OperatorCommand {
    @Parameters(paramLabel = "ID", description = "The user's id. Put -- before one that starts with a dash.")
    private String id = "";

    @Option(names = "--confirm", paramLabel = "ID", description = "The same id again. An erasure cannot be undone.")
    private @Nullable String confirm;

    @Override
    public Integer call() {
        try {
            return super.call();
        } catch (Unavailable e) {
            throw confirm == null
                    ? e
                    : new Unavailable("The erasure is incomplete: " + e.getMessage() + " Erase again to resume.", e);
        } catch (StoreError e) {
            throw confirm == null ? e : new StoreError("The erasure is incomplete: " + e.getMessage(), e);
        }
    }

    @Override
    int run(Inspector inspector, Operator operator) {
        UserId user = new UserId(id);
        if (!id.equals(confirm)) {
            if (confirm == null) {
                TextTable places = new TextTable("PLACE", "STORE", "HOLDS", "PROBLEM");
                Futures.join(inspector.inventory(user))
                        .places()
                        .forEach(site -> places.add(site.place(), site.store(), site.count(), site.problem()));
                progress(places.toString().strip());
            }
            throw Refusal.badInput("Nothing was erased. Give the same id again with --confirm.");
        }
        ErasureReceipt receipt = Futures.join(operator.erase(user));
        print(receipt, receipt::text);
        return receipt.complete() ? Exit.DONE : Exit.FAILED;
    }
}
