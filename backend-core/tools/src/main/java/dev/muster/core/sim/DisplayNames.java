package dev.muster.core.sim;

import java.util.List;

/** Names that nobody could take for a real person's: a mood, a colour and an animal, such as Breezy Teal Axolotl. */
final class DisplayNames {
    private static final List<String> MOODS = words("""
            Bouncy Breezy Bubbly Chirpy Cosmic Curious Dapper Dizzy Dreamy Fizzy Fluffy Frosty Giddy Jazzy Jolly Mellow \
            Nimble Peppy Plucky Quirky Sleepy Snappy Sparkly Speedy Spotty Stripy Wiggly Wobbly Zesty""");
    private static final List<String> COLOURS = words("""
            Aqua Azure Beige Bronze Cobalt Copper Crimson Cyan Golden Indigo Khaki Lemon Lilac Lime Magenta Maroon \
            Mauve Minty Navy Ochre Orange Peach Pink Plum Purple Saffron Sepia Silver Teal Turquoise Yellow""");
    private static final List<String> ANIMALS = words("""
            Aardvark Alpaca Armadillo Axolotl Capybara Chinchilla Dolphin Flamingo Gecko Giraffe Hedgehog Iguana \
            Jellyfish Kangaroo Koala Lemur Llama Lobster Manatee Meerkat Narwhal Octopus Okapi Otter Pangolin Pelican \
            Penguin Platypus Puffin Quokka Seahorse Tapir Toucan Walrus Wombat Yak Zebra""");

    private DisplayNames() {}

    /** The lists' lengths are different primes, so no name repeats before their product, which is over 33,000. */
    static String of(int number) {
        return String.join(
                " ",
                MOODS.get(number * 11 % MOODS.size()),
                COLOURS.get(number * 7 % COLOURS.size()),
                ANIMALS.get(number * 16 % ANIMALS.size()));
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
