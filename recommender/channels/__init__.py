"""Sending a message through Apprise, in the shape and size that its service takes."""

from recommender.channels.destinations import Destination, channels_of, destination
from recommender.channels.parts import Part

__all__ = ["Destination", "Part", "channels_of", "destination"]
