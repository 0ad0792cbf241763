package dev.muster.core.gateway;

/** Why a node closes a connection. */
public enum CloseCode {
    TOO_LARGE(1009),
    DRAINING(1012),
    TRY_LATER(1013),
    BAD_TOKEN(4001),
    BAD_HELLO(4002),
    REMOVED(4003),
    TOO_SLOW(4008),
    REPLACED(4009),
    LEASE_RAN_OUT(4010);

    private final int number;

    CloseCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
