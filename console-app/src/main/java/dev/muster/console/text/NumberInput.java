package dev.muster.console.text;

import dev.muster.core.model.Refusal;

/** Numbers as a person types them. */
public final class NumberInput {
    private NumberInput() {}

    /** Thousands may be set apart by commas, points or spaces. */
    public static int parseInt(String text, String name) {
        if (!text.strip().matches("\\d{1,9}|\\d{1,3}([,.\\h']\\d{3}){1,2}")) {
            throw Refusal.badInput(name + " must be a whole number.");
        }
        return Integer.parseInt(text.replaceAll("\\D", ""));
    }

    /** With a point or a comma before at most two decimals, so that neither can be taken for thousands. */
    public static double parseDecimal(String text, String name) {
        if (!text.strip().matches("\\d{1,9}([.,]\\d{1,2})?")) {
            throw Refusal.badInput(name + " must be a number, such as 30 or 2.5.");
        }
        return Double.parseDouble(text.replace(',', '.'));
    }
}
