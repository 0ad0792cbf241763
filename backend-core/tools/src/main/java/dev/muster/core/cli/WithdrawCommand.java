package dev.muster.core.cli;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "withdraw",
        description = "Revoke every token issued to a user so far, for example after a phone is lost.",
        footer = "%nExample: muster withdraw rider-7 --reason \"lost phone\"")
final class WithdrawCommand extends OperatorCommand {
    @Parameters(paramLabel = "ID", description = "The user's id. Put -- before one that starts with a dash.")
    private String id = "";

    @Override
    int run(Inspector inspector, Operator operator) {
        UserId user = new UserId(id);
        Futures.join(operator.withdrawTokens(user));
        print(
                Map.of("user", user, "withdrawn", true),
                () -> "The tokens of " + user + " are withdrawn. One issued from now on will work.");
        return Exit.DONE;
    }
}
