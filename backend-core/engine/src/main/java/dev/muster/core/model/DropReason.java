package dev.muster.core.model;

/** Why a phone app's report was answered 200 and changed nothing. The names are stored, so never rename one. */
public enum DropReason implements WireEnum {
    UNREADABLE("It is in no form that Muster knows."),
    BAD_TIME("Its time cannot be read."),
    ENCRYPTED("It is encrypted. Remove the encryption key in the app."),
    TOO_OLD("It is older than limits.fix-age. If it is not from a backlog, the phone's clock is wrong."),
    DUPLICATE("It had come before."),
    HELD_OFFLINE("The rider had been set offline."),
    NO_POSITION("No position is known yet, and a node of an older version needs one."),
    ERASED("The rider has been erased since.");

    private final String explanation;

    DropReason(String explanation) {
        this.explanation = explanation;
    }

    public String explanation() {
        return explanation;
    }
}
