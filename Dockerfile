# One replica of the demo's shop service.
FROM node:22-alpine AS build
RUN npm install --global pnpm@10.34.9
WORKDIR /source
COPY . .
RUN pnpm install --frozen-lockfile --ignore-scripts --filter tierline --filter "@tierline/demo-app..."
RUN pnpm --filter "@tierline/demo-app..." run build
RUN pnpm --filter @tierline/demo-app deploy --prod --legacy --ignore-scripts deployed

FROM node:22-alpine
WORKDIR /app
COPY --from=build /source/deployed .
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000
USER node
EXPOSE 3000
HEALTHCHECK --interval=5s --timeout=3s --start-period=20s CMD wget -q -O /dev/null "http://127.0.0.1:$PORT/healthz"
CMD ["node", "dist/replica.mjs"]
