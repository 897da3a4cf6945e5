-- Run once by psql, as the administrator: vilod gets an ordinary user who owns one database.
\getenv password POSTGRES_PASSWORD
CREATE USER vilod PASSWORD :'password';
CREATE DATABASE vilod OWNER vilod ENCODING 'UTF8';
-- The image gave the administrator the same password. Now only its local socket lets one in.
ALTER USER CURRENT_USER PASSWORD NULL;
