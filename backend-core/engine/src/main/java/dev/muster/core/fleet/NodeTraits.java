package dev.muster.core.fleet;

import java.util.Set;

/** What a node lists of itself in the registry. {@code datacenter} is its durable store's, or empty. */
public record NodeTraits(Set<Capability> capabilities, String datacenter) {
    /** Of a node of this version that sends no events. */
    public static NodeTraits in(String datacenter) {
        return new NodeTraits(Capability.ofNode(false, false), datacenter);
    }
}
