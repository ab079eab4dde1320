"""The network, its training and its search. Nothing else imports torch."""
