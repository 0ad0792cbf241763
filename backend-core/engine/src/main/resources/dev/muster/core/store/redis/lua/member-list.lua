-- Reads the members, and the time by which their beats are judged.
return member_list()
