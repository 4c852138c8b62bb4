FROM debian:12 AS build
WORKDIR /src
COPY hack/install-packages.sh hack/
RUN hack/install-packages.sh build
COPY . .
RUN cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
 && cmake --build build --target evenkeel \
 && hack/image-root.sh build/evenkeel /image

FROM scratch
LABEL org.opencontainers.image.title=evenkeel org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /image /
USER 65532:65532
ENTRYPOINT ["/usr/bin/evenkeel"]
CMD ["run"]
