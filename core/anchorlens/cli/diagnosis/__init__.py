"""What `anchorlens doctor` looks at. None of it needs the network, a bundle or gensim."""
