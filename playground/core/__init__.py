"""What every other package builds on: arrays, kernels, parameters, errors, tasks and wording."""
