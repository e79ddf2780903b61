package io.slurmcoroner.bench.process;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Asks {@code coroner serve} what its page would. */
public final class ViewClient implements AutoCloseable {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Socket> stalled = new ArrayList<>();
    private final int port;
    private final String authorization;

    public ViewClient(int port, String token) {
        authorization = "Bearer " + token;
        this.port = port;
    }

    public String get(String path) {
        HttpResponse<String> reply = send(path, HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() != 200) {
            throw Failure.of(path + " was answered with " + reply.statusCode() + ": " + reply.body());
        }
        return reply.body();
    }

    /** How long it takes to fetch these, one after the other. */
    public double millisFor(String... paths) {
        long began = System.nanoTime();
        Stream.of(paths).forEach(this::get);
        return Wait.secondsSince(began) * 1000;
    }

    /** The lines of the event stream from now on. */
    public Stream<String> events() {
        return send("api/v1/events", HttpResponse.BodyHandlers.ofLines()).body();
    }

    /** Asks, and never reads the answer. */
    public void stall(String path) throws IOException {
        Socket socket = new Socket();
        stalled.add(socket);
        socket.setReceiveBufferSize(1024);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.getOutputStream()
                .write(("GET /" + path + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: " + authorization + "\r\n\r\n")
                        .getBytes(StandardCharsets.UTF_8));
    }

    private <T> HttpResponse<T> send(String path, HttpResponse.BodyHandler<T> body) {
        URI address = URI.create("http://127.0.0.1:" + port + "/" + path);
        return http.sendAsync(
                        HttpRequest.newBuilder(address)
                                .header("Authorization", authorization)
                                .build(),
                        body)
                .join();
    }

    @Override
    public void close() throws IOException {
        for (Socket socket : stalled) {
            socket.close();
        }
    }
}
