"""From the words of a paper to facts about its symbols, and to the relations that it claims."""
