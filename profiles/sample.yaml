# Ranks the sample papers, and asks no service:  recommend --profile profiles/sample.yaml
# Change the sentences, and see the list change.
interests:
  reinforcement learning: Agents that learn a policy from rewards, in games and robot control
  quantum computing: Quantum algorithms, and error correction for noisy qubits
sources:
  - file: ../recommender/sample/papers.jsonl
