name: Staging

on:
  push:
    branches: [main]

jobs:
  test:
    permissions:
      contents: read
    uses: ./.github/workflows/test-lint.yml

  simulate:
    name: Simulated users get what they should
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: make install
      - run: .venv/bin/groundling demo
      - name: Run every suite
        run: |
          if [ -d image/assistants ]; then export GROUNDLING_ASSISTANTS="$PWD/image/assistants"; fi
          status=0
          for suite in tutor docs support; do
            .venv/bin/groundling simulate "$suite" --iterations 3 --failures --html "simulations/$suite.html" || status=1
          done
          exit "$status"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: simulations
          path: simulations/

  deploy:
    needs: [test, simulate]
    permissions:
      contents: write
      packages: write
      id-token: write
    uses: lambda-feedback/chat-function-workflows/.github/workflows/deploy.yml@main
    with:
      template-repository-name: lambda-feedback/chat-function-boilerplate
      environment: staging
      # Each is created with a placeholder value, so list one provider's and nothing else.
      deployed-environment-variables: '[\"OPENAI_API_KEY\",\"OPENAI_MODEL\"]'
    secrets:
      aws-key-id: ${{ secrets.LAMBDA_CONTAINER_PIPELINE_AWS_ID }}
      aws-secret-key: ${{ secrets.LAMBDA_CONTAINER_PIPELINE_AWS_SECRET }}
      function-admin-api-key: ${{ secrets.FUNCTION_ADMIN_API_KEY }}
