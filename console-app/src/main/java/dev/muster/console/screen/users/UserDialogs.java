package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.DetailList;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.ErasureReceipt;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Inventory;
import dev.muster.core.ops.UserReport;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.scene.control.TextField;

/** The dialogs that confirm a change to one user: disconnecting a device, withdrawing tokens and erasure. */
record UserDialogs(Dialogs dialogs, ActionRegistry actions, Inspector inspector, Loop loop) {
    void disconnect(UserReport user, Optional<UserReport.Device> selected) {
        List<String> connected = user.devices().stream()
                .filter(device -> device.state() != State.OFFLINE)
                .map(device -> device.device().value())
                .toList();
        if (connected.isEmpty()) {
            throw new Refusal(Refusal.Code.NOT_FOUND, "No device of " + user.user() + " is connected.");
        }
        Dropdown device = new Dropdown(
                "device",
                selected.map(chosen -> chosen.device().value())
                        .filter(connected::contains)
                        .orElse(connected.get(0)));
        device.setOptions(connected);
        device.setMaxWidth(Double.MAX_VALUE);
        dialogs.showDestructiveForm(
                "Disconnect a device of " + user.user() + "?",
                "Its socket is closed with 4003, and its lease ends at once. Nothing stops its app from connecting again.",
                "Disconnect",
                () -> {
                    actions.run(Action.change(
                                    "Disconnect",
                                    Icon.DISCONNECT,
                                    operator -> operator.disconnect(user.user(), new DeviceId(device.getValue()))
                                            .thenApply(after -> after.verdict().text()))
                            .on(user.user().value()));
                    return Futures.done();
                },
                Dialogs.labelled("Device", device));
    }

    void withdrawTokens(UserId user) {
        dialogs.showDestructiveForm(
                "Withdraw the tokens of " + user + "?",
                "Every token issued to them until now is refused, on all their devices, and their sockets are closed with 4001. A new token will work.",
                "Withdraw",
                () -> {
                    actions.run(Action.change(
                                    "Withdraw tokens",
                                    Icon.KEY,
                                    operator -> operator.withdrawTokens(user)
                                            .thenApply(done -> "Only a token issued from now on works."))
                            .operatorOnly()
                            .on(user.value()));
                    return Futures.done();
                });
    }

    void erase(UserId user) {
        DetailList stored = Widgets.withId("inventory", new DetailList());
        stored.show(List.of(new DetailList.Detail("Reading each store…", "")));
        loop.when(
                inspector.inventory(user),
                inventory -> stored.show(inventory.places().stream()
                        .map(site -> new DetailList.Detail(
                                name(site), site.count() == null ? "Unavailable" : Formats.count(site.count())))
                        .toList()),
                failure -> stored.show(List.of(new DetailList.Detail("Not read:", Futures.message(failure)))));
        TextField confirm = Widgets.field("erase-confirm", "");
        dialogs.showDestructiveForm(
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
                stored,
                Dialogs.labelled("Type the id to confirm", confirm));
    }

    private void runErasure(UserId user) {
        actions.run(Action.change(
                        "Erase",
                        Icon.DELETE,
                        operator -> loop.on(operator.erase(user)).thenApply(receipt -> {
                            actions.lock().redactReason(user);
                            showReceipt(user, receipt);
                            if (!receipt.complete()) {
                                throw new IllegalStateException(receipt.headline());
                            }
                            return receipt.headline();
                        }))
                .operatorOnly()
                .on(user.value()));
    }

    private void showReceipt(UserId user, ErasureReceipt receipt) {
        DetailList counts = Widgets.withId("receipt", new DetailList());
        counts.show(IntStream.range(0, receipt.after().places().size())
                .mapToObj(i -> new DetailList.Detail(
                        name(receipt.after().places().get(i)),
                        Formats.count(receipt.before().places().get(i).count()) + " before, "
                                + Formats.count(receipt.after().places().get(i).count()) + " after"))
                .toList());
        dialogs.showResult(
                "Receipt for " + user,
                receipt.headline(),
                receipt.complete() ? "Copy the receipt" : "Resume",
                () -> {
                    if (receipt.complete()) {
                        actions.run(ActionButtons.copyAction("Copy the receipt", receipt::text));
                    } else {
                        runErasure(user);
                    }
                    return Futures.done();
                },
                counts,
                Widgets.paragraph(
                        "Kept as " + receipt.digest() + ", by " + receipt.by() + " at "
                                + Formats.dateAndTime(receipt.at()) + ".",
                        Css.CAPTION));
    }

    private static String name(Inventory.SiteCount site) {
        return Formats.label(site.store()) + ": " + site.place();
    }
}
