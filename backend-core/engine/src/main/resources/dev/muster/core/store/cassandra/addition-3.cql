ALTER TABLE profiles ADD status text;
