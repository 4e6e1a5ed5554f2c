# The reader of `recommend demo`: two likes on conformal prediction, two on diffusion models.
# Their texts are given here, so nothing is looked up. They are model-written summaries.
name: demo
liked:
  - title: A Gentle Introduction to Conformal Prediction and Distribution-Free Uncertainty Quantification
    authors: [Anastasios N. Angelopoulos, Stephen Bates]
    abstract: >-
      A practical guide to conformal prediction, which wraps any trained model so that it returns
      prediction sets or intervals that contain the truth with a chosen probability. A held-out
      calibration set is all it takes, and the coverage guarantee assumes nothing about the model or
      the shape of the distribution. Examples with code cover classification, regression,
      distribution shift and time series [Summary].
  - title: Distribution-Free Predictive Inference For Regression
    authors: [Jing Lei, Max G'Sell, Alessandro Rinaldo, Ryan J. Tibshirani, Larry Wasserman]
    abstract: >-
      Develops conformal inference as a general way to put prediction intervals around any
      regression estimator, with finite-sample coverage even when the model is wrong. It compares
      full conformal prediction, the cheaper split method and the jackknife, lets the width of the
      intervals follow the local noise, and proposes a model-free measure of how much each variable
      matters [Summary].
  - title: Denoising Diffusion Probabilistic Models
    authors: [Jonathan Ho, Ajay Jain, Pieter Abbeel]
    abstract: >-
      Shows that diffusion models can generate images of high quality. Gaussian noise is added to an
      image over many steps, and a neural network learns to predict that noise, so that sampling can
      start from pure noise and remove it gradually. The simple training objective links these
      generative models to denoising score matching and Langevin dynamics [Summary].
  - title: High-Resolution Image Synthesis with Latent Diffusion Models
    authors: [Robin Rombach, Andreas Blattmann, Dominik Lorenz, Patrick Esser, Björn Ommer]
    abstract: >-
      Runs a diffusion model in the compact latent space of a pre-trained autoencoder in place of
      pixels, which makes training and sampling much cheaper while keeping fine detail.
      Cross-attention lets text or layouts condition the denoising network. The one design serves
      for text-to-image generation, inpainting and super-resolution, and is the basis of Stable
      Diffusion [Summary].
sources:
  - file: papers.jsonl
