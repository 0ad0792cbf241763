package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Choice;
import dev.muster.console.widget.Facts;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.ErasureReceipt;
import dev.muster.core.ops.Inventory;
import dev.muster.core.ops.UserReport;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.scene.control.TextField;

/** The forms that come before a change to one user. */
record UserForms(Context context) {
    void disconnect(UserReport user, Optional<UserReport.Device> selected) {
        List<String> connected = user.devices().stream()
                .filter(device -> device.state() != State.OFFLINE)
                .map(device -> device.device().value())
                .toList();
        if (connected.isEmpty()) {
            throw new Refusal(Refusal.Code.NOT_FOUND, "No device of this user is connected.");
        }
        Choice device = new Choice(
                "device",
                selected.map(chosen -> chosen.device().value())
                        .filter(connected::contains)
                        .orElse(connected.get(0)));
        device.offer(connected);
        device.setMaxWidth(Double.MAX_VALUE);
        context.sheets()
                .ask(
                        "Disconnect a device?",
                        "Its socket is closed with 4003, and its lease ends at once. Nothing stops its app from connecting again.",
                        "Disconnect",
                        () -> {
                            context.actions()
                                    .run(Action.change(
                                            "Disconnect",
                                            Icon.CUT,
                                            operator -> operator.disconnect(
                                                            user.user(), new DeviceId(device.getValue()))
                                                    .thenApply(after ->
                                                            after.verdict().text())));
                            return Futures.done();
                        },
                        Sheets.labelled("Device", device));
    }

    void withdrawTokens(UserId user) {
        context.sheets()
                .ask(
                        "Withdraw the tokens of " + user + "?",
                        "Every token issued to them until now is refused, on all their devices, and their sockets are closed with 4001. A new token will work.",
                        "Withdraw",
                        () -> {
                            context.actions()
                                    .run(Action.change(
                                            "Withdraw tokens",
                                            Icon.KEY,
                                            operator -> operator.withdrawTokens(user)
                                                    .thenApply(done -> "Only a token issued from now on works.")));
                            return Futures.done();
                        });
    }

    void erase(UserId user) {
        Facts held = Parts.named("inventory", new Facts());
        held.show(List.of(new Facts.Fact("Reading each store…", "")));
        context.live()
                .loop()
                .when(
                        context.live().inspector().inventory(user),
                        inventory -> held.show(inventory.places().stream()
                                .map(line -> new Facts.Fact(
                                        name(line), line.count() == null ? "Unavailable" : Words.count(line.count())))
                                .toList()),
                        failure -> held.show(List.of(new Facts.Fact("Not read:", Futures.message(failure)))));
        TextField confirm = Parts.field("erase-confirm", "");
        context.sheets()
                .ask(
                        "Erase " + user + "?",
                        "This cannot be undone. The user is fenced and disconnected, and all of this is deleted. The tokens that they have stay refused.",
                        "Erase",
                        () -> {
                            if (!confirm.getText().equals(user.value())) {
                                throw Refusal.badInput("That is not this user's id.");
                            }
                            runErasure(user);
                            return Futures.done();
                        },
                        held,
                        Sheets.labelled("Type the id to confirm", confirm));
    }

    private void runErasure(UserId user) {
        context.actions()
                .run(Action.change(
                        "Erase",
                        Icon.DELETE,
                        operator -> context.live()
                                .loop()
                                .on(operator.erase(user))
                                .thenApply(receipt -> {
                                    context.actions().gate().forget(user);
                                    showReceipt(user, receipt);
                                    if (!receipt.complete()) {
                                        throw new IllegalStateException(receipt.headline());
                                    }
                                    return receipt.headline();
                                })));
    }

    private void showReceipt(UserId user, ErasureReceipt receipt) {
        Facts counts = Parts.named("receipt", new Facts());
        counts.show(IntStream.range(0, receipt.after().places().size())
                .mapToObj(i -> new Facts.Fact(
                        name(receipt.after().places().get(i)),
                        Words.count(receipt.before().places().get(i).count()) + " before, "
                                + Words.count(receipt.after().places().get(i).count()) + " after"))
                .toList());
        context.sheets()
                .tell(
                        "Receipt",
                        receipt.headline(),
                        receipt.complete() ? "Copy the receipt" : "Resume",
                        () -> {
                            if (receipt.complete()) {
                                context.actions().run(Buttons.copy("Copy the receipt", receipt::text));
                            } else {
                                runErasure(user);
                            }
                            return Futures.done();
                        },
                        counts,
                        Parts.paragraph(
                                "Kept as " + receipt.digest() + ", by " + receipt.by() + " at "
                                        + Words.dateAndTime(receipt.at()) + ".",
                                Css.CAPTION));
    }

    private static String name(Inventory.SiteCount line) {
        return Words.of(line.store()) + ": " + line.place();
    }
}
