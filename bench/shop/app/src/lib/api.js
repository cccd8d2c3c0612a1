import {useEffect, useState} from 'react';

export async function post(url, body, headers) {
  const response = await fetch(url, {
    method: 'POST',
    headers: {'Content-Type': 'application/json', ...headers},
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error('Request failed');
  return response.json();
}

export const graphql = async (operationName, query, variables) =>
  (await post('/graphql', {operationName, query, variables})).data;

export const carrier = (path, body) =>
  post(`http://localhost:${location.port}/carrier/${path}`, body, {'X-Shop-Version': '4.2'});

export function useLoaded(load) {
  const [value, setValue] = useState();
  useEffect(() => void load().then(setValue), []);
  return value;
}

export const useJson = url => useLoaded(() => fetch(url).then(response => response.json()));
