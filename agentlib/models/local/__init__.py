"""A model that runs on this computer, through llama.cpp.

`install` asks before `weights` downloads the model's file. `server` starts or finds the one
process that has the file loaded, `serve` is that process, and `model` sends it requests.
`slots` keeps that process's work on prompts, and `adapter` is a trained change to the weights.
`raw` reaches the model with no chat template, for lesson 15.
"""

from agentlib.models.local.adapter import name
from agentlib.models.local.install import download, obstacle, offer, ready

__all__ = ["download", "name", "obstacle", "offer", "ready"]
