"""Scoring the resolver, beside coreferee."""
