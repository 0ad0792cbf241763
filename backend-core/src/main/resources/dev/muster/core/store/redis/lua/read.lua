-- Reads the account, and the state that its leases add up to.
return {account(), leased_state()}
