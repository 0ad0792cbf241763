package dev.muster.core.simulation;

/** The current faults of the network and the stores. Each number is a probability for one call or message. */
public final class NetworkConditions {
    public double commandsLost;
    public double commandsLate;
    public double commandsRepeated;
    public double answersLost;
    public double messagesLost;
    public double messagesLate;
    public double messagesRepeated;
    public boolean liveStoreDown;
    public boolean durableStoreDown;
    public boolean durableStoreSlow;

    void clear() {
        commandsLost = commandsLate = commandsRepeated = answersLost = 0;
        messagesLost = messagesLate = messagesRepeated = 0;
        liveStoreDown = durableStoreDown = durableStoreSlow = false;
    }

    long durableStoreBusyUntil;
}
