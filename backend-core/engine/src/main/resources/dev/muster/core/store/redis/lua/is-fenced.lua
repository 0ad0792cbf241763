-- Reads whether a user has been erased.
return {is_fenced() and 1 or 0}
