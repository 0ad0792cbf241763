package dev.muster.core.simulation;

/** How badly the network and the stores are behaving now. Each figure is the chance that one call or message suffers so. */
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
}
